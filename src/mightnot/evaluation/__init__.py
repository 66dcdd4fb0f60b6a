"""The paper's measures, under two protocols."""
