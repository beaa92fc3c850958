"""Forms, uploads and downloads, in Streamlit's own widgets."""
