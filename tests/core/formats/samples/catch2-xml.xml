<Catch2TestRun name="bench">
  <TestCase name="heap">
    <Section name="small">
      <BenchmarkResults name="push" samples="100">
        <!-- it's all in ns -->
        <mean value="1.25e+03" lowerBound="1200"/>
      </BenchmarkResults>
    </Section>
    <BenchmarkResults name="pop > 0"><failed message="empty"/></BenchmarkResults>
  </TestCase>
</Catch2TestRun>
