"""The parts that `auto`, `family-best` and exploration learn with. Only growing trees needs scikit-learn."""
