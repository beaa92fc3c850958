"""The guided course: a path of scenes, each made from a calculator's own parts."""
