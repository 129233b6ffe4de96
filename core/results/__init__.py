"""What a fit returns, and what can be read from it."""
