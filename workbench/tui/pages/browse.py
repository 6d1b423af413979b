from workbench.tui.page import Page


class BrowseScreen(Page):
    pass
