"""A module for each calculator, all of one shape, so that any page can borrow their parts.

`result(view)` works out what the settings ask for, and paces its steps. `matrix`, `picture`,
`more_pictures`, `answer` and `steps` each take the view and that result, and give one part.
"""
