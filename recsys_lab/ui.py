"""The parts that any page is built from, under one name: `from recsys_lab import ui`."""

from .engine.bridge import calculator, draw
from .engine.view import View
from .lessons import text_of
from .widgets.controls import button, changer, checkbox, fault, field, inline, labelled, menu
from .widgets.controls import number, row, select, slider, tabs
from .widgets.conventions import damping_slider, measure_menu, power_slider, similarity_options
from .widgets.figure import figure
from .widgets.kept_work import way_back
from .widgets.layout import beside, card, desk, fold, handout, in_view, inputs, note
from .widgets.layout import presets, progress_bar, small, titled
from .widgets.markup import Content, Html, tag
from .widgets.matrix import Roles, editor, rating_cell, ratings_slice
from .widgets.parts import roles_in
from .widgets.picker import cell_pickers, picker, search_box
from .widgets.ratings_card import chosen_ratings, data_button, edit_buttons
from .widgets.ratings_card import ratings_inputs, scale_fields
from .widgets.tables import button_cell, grid, lit, scrolling, table
from .widgets.why_different import why_different
from .widgets.working import answer, in_force, paced_steps, step_list
