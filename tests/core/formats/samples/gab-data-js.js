window.BENCHMARK_DATA = {
  "lastUpdate": 1700000300000,
  "entries": {
    "Go": [
      {"commit": {"id": "a1", "message": "Start\n\nMore.", "timestamp": "2023-11-14T20:00:00+01:00"}, "date": 1700000000000,
       "tool": "go", "benches": [{"name": "BenchmarkGet", "value": 90, "unit": "ns/op\t 8 B/op"},
                                 {"name": "BenchmarkGet - B/op", "value": 8, "unit": "B/op"}]},
      {"commit": {"id": "a1", "timestamp": "2023-11-14T20:00:00+01:00"}, "date": 1700000100000,
       "tool": "go", "benches": [{"name": "BenchmarkGet", "value": 0.1, "unit": "us/op"}]}
    ],
    "Scores": [
      {"commit": {"id": "a1", "timestamp": "2023-11-14T20:00:00+01:00"}, "date": 1700000050000,
       "tool": "customBiggerIsBetter", "benches": [{"name": "render", "value": 61, "unit": "fps"}]},
      {"commit": {"id": "a2"}, "date": 1700000300000,
       "tool": "customBiggerIsBetter", "benches": [{"name": "render", "value": 58, "unit": "fps"}]}
    ]
  }
}
