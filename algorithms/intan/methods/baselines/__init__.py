"""Classical classifiers to compare with: scikit-learn's, adapted where its defaults fail on real tables."""
