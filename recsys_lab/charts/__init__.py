"""Plotly figures as plain dictionaries. Building them through plotly.py costs 30 ms each."""
