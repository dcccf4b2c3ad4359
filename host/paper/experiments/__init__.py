"""The paper's own tables, figures and examples."""
