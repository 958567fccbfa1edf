# Paraphrases, and which phrase of each pair implies the other (LEDIR: Bhagat, Pantel and Hovy, 2007).
extends: paraphrases
refine: [ledir]
