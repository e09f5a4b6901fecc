"""What a merchant can learn from many reviews. Each module works on whole columns, one value a review."""
