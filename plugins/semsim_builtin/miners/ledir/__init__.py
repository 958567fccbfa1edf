"""LEDIR: Bhagat, Pantel and Hovy, "An Unsupervised Algorithm for Learning Directionality of Inference Rules", 2007."""
