"""A class's report: one page with figures, tables and a paragraph of method."""
