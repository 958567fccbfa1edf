"""The High Precision Stemmer (Brychcín and Konopík 2015): cluster word forms, then learn where the clusters cut."""
