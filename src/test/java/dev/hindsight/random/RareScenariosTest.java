package dev.hindsight.random;

import dev.hindsight.random.play.StarPlay;
import dev.hindsight.random.scenario.Batch;
import dev.hindsight.random.scenario.Batch.Format;
import dev.hindsight.random.scenario.Batch.Mode;
import dev.hindsight.random.scenario.Calendar;
import dev.hindsight.random.scenario.Column;
import dev.hindsight.random.scenario.CsvStyle;
import dev.hindsight.random.scenario.Definition;
import dev.hindsight.random.scenario.Feed;
import dev.hindsight.random.scenario.Field;
import dev.hindsight.random.scenario.Row;
import dev.hindsight.random.scenario.Scenario;
import dev.hindsight.random.scenario.Step;
import dev.hindsight.testing.TestService;
import java.time.LocalDate;
import java.time.ZoneOffset;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

/** Scenarios that a short random run would hardly ever draw, under the same checks. */
class RareScenariosTest {

    private static final Definition CITIES = new Definition(
            new Calendar(Calendar.Grain.DAY, ZoneOffset.UTC),
            new Definition.Layout(Definition.KeyShape.NUMBER, false, Definition.IgnoredField.ABSENT),
            new Definition.Settings(2, "close", null, null, "exclusive", new Definition.Guards("replace", 25, 100)),
            List.of(Feed.MAIN),
            List.of(Column.of(Field.CITY, Column.Tracking.PLAIN)));

    @Test
    void anInferredKeyGoesToTheFirstRealVersionThoughARetiredKeyStoodForIt() {
        play(
                load(Mode.INCREMENTAL, "2018-11-02", city(1)),
                new Step.Revert(0, false),
                infer("2018-11-03"),
                load(Mode.INCREMENTAL, "2018-11-02", city(1)));
    }

    @Test
    void revertingAReloadRestoresTheKeysOfAMemberThatItLeftInferred() {
        play(
                infer("2018-11-01"),
                load(Mode.INCREMENTAL, "2018-11-04", city(1)),
                load(Mode.INCREMENTAL, "2018-11-02", city(2)),
                load(Mode.RELOAD, "2018-11-05"),
                new Step.Revert(0, true));
    }

    @Test
    void anInferredKeyGoesToTheFirstRealVersionThoughItWasRealBefore() {
        play(
                infer("2018-11-04"),
                load(Mode.INCREMENTAL, "2018-11-01", city(1)),
                load(Mode.INCREMENTAL, "2018-11-04", city(2)),
                new Step.Revert(0, false),
                load(Mode.RELOAD, "2018-11-05"),
                load(Mode.INCREMENTAL, "2018-11-04", city(2)));
    }

    @Test
    void aLaterHorizonRemovesTheInferredRowOfAKeyThatHasExpired() {
        play(
                infer("2018-11-05"),
                load(Mode.INCREMENTAL, "2018-11-01", city(1)),
                load(Mode.INCREMENTAL, "2018-11-03", city(2)),
                new Step.Forget(LocalDate.parse("2018-11-04")),
                new Step.Forget(LocalDate.parse("2018-11-06")));
    }

    @Test
    void aRowThatRepeatsUnderACorrectionIsNoMassUpdate() {
        Row[] blank = IntStream.range(0, Scenario.MEMBERS)
                .mapToObj(member -> Row.of(member, Map.of(Field.CITY, 0)))
                .toArray(Row[]::new);
        Row[] corrected = IntStream.range(0, Scenario.MEMBERS)
                .mapToObj(member -> Row.of(member, Map.of(Field.CITY, 1)).during("2018-11-02", "9999-12-31"))
                .toArray(Row[]::new);
        play(
                load(Mode.FULL, "2018-11-01", blank),
                load(Mode.CORRECTION, "2018-11-02", corrected),
                load(Mode.FULL, "2018-11-03", blank));
    }

    private static void play(Step... steps) {
        StarPlay.against(List.of(TestService.shared()), Scenario.of(CITIES, List.of(steps)));
    }

    private static Step infer(String at) {
        return new Step.Infer(List.of(new Step.Fact(0, at)));
    }

    private static Step load(Mode mode, String at, Row... rows) {
        Map<String, String> parameters = Map.of("allowMassDelete", "true");
        return new Step.Send(
                new Batch(mode, Feed.MAIN.id(), at, Format.JSON, CsvStyle.PLAIN, parameters, List.of(rows)), false);
    }

    private static Row city(int pick) {
        return Row.of(0, Map.of(Field.CITY, pick));
    }
}
