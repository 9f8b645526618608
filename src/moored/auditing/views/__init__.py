"""How an audit or an analysed log is shown, in the terminal and on the page."""
