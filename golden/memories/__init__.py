"""Item memories: scores and the search for the best."""
