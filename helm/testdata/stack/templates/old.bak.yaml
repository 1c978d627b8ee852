{{ fail "an ignored template was rendered" }}
