"""Sphinx's settings. build.py gathers the pages."""

from typing import Any

project = "yoke"
extensions = ["myst_parser", "breathe"]

myst_heading_anchors = 3  # The anchors that a forge makes.
myst_enable_extensions = ["html_image"]
smartquotes = False

breathe_default_project = "yoke"
breathe_domain_by_extension = {"h": "c", "hpp": "cpp"}
breathe_default_members = ("members", "undoc-members")
breathe_show_include = False
toc_object_entries_show_parents = "hide"

html_theme = "furo"
html_title = "yoke"
html_copy_source = False
html_show_copyright = False
html_static_path = ["style.css"]
html_css_files = ["style.css"]


def hide_parameters(app: Any, environment: Any) -> None:
    """Or else a search for axpy lists each of its parameters before any page of the manual."""
    for language in ("c", "cpp"):
        domain = environment.get_domain(language)
        kept = [item for item in domain.get_objects() if not item[2].endswith("Param")]
        domain.get_objects = kept.copy


def setup(app: Any) -> None:
    app.connect("env-updated", hide_parameters)
