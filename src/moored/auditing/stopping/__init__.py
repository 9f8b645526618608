"""`audit --until`: an audit that ends once its question is settled."""
