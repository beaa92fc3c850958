"""How a page becomes one fast Streamlit component, and answers its events."""
