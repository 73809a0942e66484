"""Models that give a sentence its level."""
