"""Files at and past the limits on an input."""


def test_a_document_on_one_line_with_a_sample_too_many_is_refused(client):
    trial = '{"samples":[' + "1," * 20_000_000 + "1]}"
    text = '{"measurements":[{"benchmark":"a","trials":[' + trial + "]}]}"
    assert "past the limit of 20000000" in client.run("parse", "-", stdin=text, status=2).stderr


def test_the_late_rows_of_a_large_table_keep_their_cells_and_lines(client):
    header = "commit," + ",".join(f"b{i}" for i in range(1000)) + "\n"
    rows = "".join(f"c{i},1" + "," * 999 + "\n" for i in range(2100))
    text = header + rows + "last,oops" + "," * 999 + "\n"
    said = client.run("parse", "-", "--unit", "s", stdin=text, status=2).stderr
    assert 'line 2102: column 2 ("b0")' in said
