

def test_scoring_all_ordered_categories_needs_one(housing):
    with pytest.raises(InputError, match=r"no ordered category.*ordinal="):
        prepare(housing, ordinal=True)
