"""What a visitor can take away: tables, an offline animation and scripts. None of it imports Streamlit."""
