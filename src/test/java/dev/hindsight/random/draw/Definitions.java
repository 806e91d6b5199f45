package dev.hindsight.random.draw;

import dev.hindsight.random.scenario.Calendar;
import dev.hindsight.random.scenario.Column;
import dev.hindsight.random.scenario.Definition;
import dev.hindsight.random.scenario.Feed;
import dev.hindsight.random.scenario.Field;
import java.time.LocalDate;
import java.time.ZoneId;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.function.UnaryOperator;

/** Draws definitions, and changes to them. */
final class Definitions {
    private static final int FEED_IDS = 4;

    private final Dice dice;
    private final Steps.Temper temper;
    private final boolean severalFeeds;
    private final List<Field> fields = new ArrayList<>(Field.ATTRIBUTES);

    Definitions(Dice dice, Steps.Temper temper) {
        this.dice = dice;
        this.temper = temper;
        severalFeeds = temper != Steps.Temper.STEADY && dice.percent(45);
        Collections.shuffle(fields, dice.random());
    }

    Definition first() {
        Calendar calendar = new Calendar(
                dice.oneOf(List.of(Calendar.Grain.values())),
                ZoneId.of(dice.oneOf(List.of("UTC", "America/Sao_Paulo"))));
        Definition.KeyShape key =
                dice.percent(50) ? Definition.KeyShape.NUMBER : dice.oneOf(List.of(Definition.KeyShape.values()));
        Definition definition = new Definition(
                calendar,
                new Definition.Layout(
                        key,
                        dice.percent(30),
                        dice.percent(35)
                                ? Definition.IgnoredField.ABSENT
                                : dice.oneOf(List.of(Definition.IgnoredField.values()))),
                settings(),
                List.of(Feed.MAIN),
                fields.subList(0, dice.percent(8) ? 0 : 1 + dice.below(3)).stream()
                        .map(this::column)
                        .toList());
        for (int more = severalFeeds ? dice.oneOf(List.of(0, 1, 1, 1, 2)) : 0; more > 0; more--) {
            definition = definition.addingFeed(feed(more));
        }
        return definition;
    }

    UnaryOperator<Definition> edit(Definition present) {
        Field field = dice.fieldOf(present);
        if (severalFeeds && dice.percent(65)) {
            return editOfFeeds(field);
        }
        Column drawn = column(dice.oneOf(fields.subList(0, 4)));
        Definition.Settings settings = settings();
        return dice.oneOf(List.of(
                definition -> definition.adding(drawn),
                definition -> definition.adding(drawn),
                definition -> definition.dropping(field),
                definition -> definition.changing(field, Column::renamed),
                definition -> definition.changing(field, Column::widened),
                definition -> definition.changing(field, column -> column.trackedAs(drawn.tracking())),
                definition -> definition.changing(field, column -> column.trackedAs(drawn.tracking())),
                definition -> definition.with(settings)));
    }

    private UnaryOperator<Definition> editOfFeeds(Field field) {
        Feed drawn = feed(dice.below(FEED_IDS));
        int id = dice.below(FEED_IDS - 1);
        List<Integer> precedence = precedence();
        return dice.oneOf(List.of(
                definition -> definition.addingFeed(drawn),
                definition -> definition.removingFeed(id),
                definition -> definition.withFeedFirst(id),
                definition -> definition.changingFeed(id, Feed::renamed),
                definition -> definition.changingFeed(id, feed -> feed.setUpAs(drawn)),
                definition -> definition.changingFeed(id, feed -> feed.setUpAs(drawn)),
                definition -> definition.changing(field, column -> column.fedBy(precedence)),
                definition -> definition.changing(field, column -> column.fedBy(precedence))));
    }

    private Feed feed(int id) {
        LocalDate until = dice.percent(30) ? Dice.FIRST_DAY.plusDays(1 + dice.below(Dice.DAYS)) : null;
        return new Feed(id, 0, dice.percent(30), until, dice.percent(25) ? guards() : null);
    }

    Column column(Field field) {
        Integer scdType = switch (temper) {
            case ORDERLY -> null;
            case STEADY ->
                dice.oneOf(
                        Field.ATTRIBUTES.contains(field) || Field.FOLLOWED.contains(field)
                                ? List.of(1, 2, 2, 2, 6)
                                : List.of(2, 2, 6));
            case WILD -> dice.percent(35) ? null : dice.oneOf(List.of(0, 1, 2, 2, 3, 6));
        };
        boolean backfill = temper != Steps.Temper.STEADY && dice.percent(temper == Steps.Temper.ORDERLY ? 3 : 20);
        String letterCase = dice.percent(60) ? dice.oneOf(List.of("lower", "upper")) : null;
        boolean listsFeeds = Field.FOLLOWED.contains(field)
                ? temper != Steps.Temper.STEADY && dice.percent(35)
                : severalFeeds && dice.percent(50);
        return Column.of(field, new Column.Tracking(scdType, backfill, letterCase))
                .fedBy(listsFeeds ? precedence() : List.of());
    }

    private List<Integer> precedence() {
        List<Integer> ids = new ArrayList<>(List.of(0, 1, 2));
        Collections.shuffle(ids, dice.random());
        return List.copyOf(ids.subList(0, 1 + dice.below(ids.size())));
    }

    private Definition.Settings settings() {
        List<LocalDate> firstDays = List.of(LocalDate.of(1900, 1, 1), Dice.FIRST_DAY.plusDays(3));
        List<LocalDate> lastDays = List.of(LocalDate.of(9999, 12, 31), LocalDate.of(2999, 1, 1));
        return new Definition.Settings(
                temper != Steps.Temper.WILD ? 2 : dice.oneOf(List.of(0, 1, 2, 2, 2, 3, 4, 6)),
                dice.percent(35) ? "flag" : "close",
                dice.percent(25) ? dice.oneOf(firstDays) : null,
                dice.percent(75) ? dice.oneOf(lastDays) : null,
                dice.percent(25) ? "inclusive" : "exclusive",
                guards());
    }

    private Definition.Guards guards() {
        return new Definition.Guards(
                dice.percent(25) ? "ignore" : "replace",
                dice.oneOf(List.of(25, 25, 85)),
                dice.oneOf(List.of(100, 50, 85)));
    }
}
