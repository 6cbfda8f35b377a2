"""Growth functions, dichotomies and B(N,k)."""
