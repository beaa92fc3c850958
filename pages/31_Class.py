"""Join the class in the room, and answer on your phone."""

import streamlit as st

from recsys_lab.engine.bridge import component

with st.container(key="heading", horizontal=True):
    st.title("Class", anchor=False, width="content")
component("phone")(key="phone")
