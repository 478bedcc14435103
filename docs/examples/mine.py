import pandas as pd


def together(train):
    """Score an item by how often it was rated together with the members' items."""
    rated = pd.crosstab(train.ratings["user"], train.ratings["item"]).astype(float)
    return lambda members: rated.T @ (rated @ rated.reindex(members).sum())
