package dev.hindsight.definition;

import static dev.hindsight.testing.TestDimension.childOf;
import static dev.hindsight.testing.TestDimension.definition;
import static org.assertj.core.api.Assertions.assertThat;

import dev.hindsight.model.problem.ErrorCode;
import dev.hindsight.testing.TestDimension;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import tools.jackson.databind.JsonNode;

class ReferenceRulesTest {

    private static final String OWN = "id:integer, parent:integer, ";

    private final TestDimension category = TestDimension.declare("id:integer, name, size:integer", "");

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '"', textBlock = """
            a=up.name           | up  | nowhere | 'parent'       | references[0].dimension is 'nowhere'
            a                   | u.p | $parent | 'parent'       | references[0].name
            a=up.name           | up  | $parent | 'other'        | references[0].columns has 'other'
            a                   | up  | $parent | 'a'            | references[0].columns must hold the key
            a                   | up  | $parent | 'parent', 'id' | references[0].columns must hold the key
            a                   | up  | $parent | ""             | references[0].columns must hold the key
            a=up.size           | up  | $parent | 'a'            | references[0].columns has the followed column a
            a=down.name         | up  | $parent | 'parent'       | columns[2].from is 'down.name'
            a=up                | up  | $parent | 'parent'       | columns[2].from is 'up'
            a=up.title          | up  | $parent | 'parent'       | columns[2].from is 'up.title'
            a=up.name:integer   | up  | $parent | 'parent'       | columns[2].type is integer
            a, b=up.a, c=up.b   | up  | $name   | 'parent'       | columns[4].from names b
            a=up.a              | up  | $name   | 'parent'       | columns[2].from names a
            """)
    void aFaultNamesItsField(String columns, String name, String dimension, String key, String fault) {
        String references = "'references': [{'name': '%s', 'dimension': '%s', 'columns': [%s]}]"
                .formatted(name, dimension.replace("$parent", category.name()), key);

        TestDimension.cities().redefine("", OWN + columns, references).refused(ErrorCode.INVALID_DEFINITION, fault);
    }

    @Test
    void aCircleIsRefusedWithItsWay() {
        TestDimension product = childOf(category, "label");
        TestDimension offer = childOf(product, "label");

        category.redefine("", OWN + "name", offer.asParent())
                .refused(
                        ErrorCode.INVALID_DEFINITION,
                        "references[0].dimension",
                        "circle",
                        product.name(),
                        offer.name());
    }

    @Test
    void whatAChildNeedsCannotBeTakenAway() {
        TestDimension product = childOf(category, "label=up.name, size=up.size");
        product.load("2024-01-01", "id,parent", "1,1");

        category.api().delete("?confirm=" + category.name()).refused(ErrorCode.INCOMPATIBLE_DEFINITION, product.name());
        for (String query : List.of("?dryRun=true", "?allowLoss=true")) {
            category.redefine(query, "id:integer, size:integer", "")
                    .refused(ErrorCode.INCOMPATIBLE_DEFINITION, product.name() + ".label");
            category.redefine(query, "id:integer, name, size:date", "")
                    .refused(ErrorCode.INCOMPATIBLE_DEFINITION, product.name() + ".size", "date");
            category.redefine(query, "id, name, size:integer", "")
                    .refused(ErrorCode.INCOMPATIBLE_DEFINITION, "key", product.name());
        }

        product.redefine("?allowLoss=true", OWN + "label", "").ok();
        category.api().delete("?confirm=" + category.name()).expect(204);
    }

    @Test
    void lossesNeedAllowLoss() {
        TestDimension product = childOf(category, "label=up.name");
        product.load("2024-01-01", "id,parent", "1,1");
        category.load("2024-02-01", "id,name", "1,Toys");
        List<String> history = product.history();

        product.redefine("", OWN + "label", category.asParent())
                .refused(ErrorCode.INCOMPATIBLE_DEFINITION, "destroy what label showed");
        product.redefine("", OWN + "label=up.id:", category.asParent())
                .refused(ErrorCode.INCOMPATIBLE_DEFINITION, "label cannot go from text");
        String backdated = "'firstVersionFrom': '2020-01-01'";
        category.redefine("", "id:integer, name, size:integer", backdated)
                .refused(ErrorCode.INCOMPATIBLE_DEFINITION, "retire 1 surrogate keys of " + product.name());
        assertThat(product.history()).isEqualTo(history);

        product.redefine("", OWN + "label=over.name", category.asParent().replace("'up'", "'over'"))
                .ok();
        category.redefine("?allowLoss=true", "id:integer, name, size:integer", backdated)
                .ok();
        assertThat(product.history()).containsExactly("1 1 Toys 2024-01-01 9999-12-31");
    }

    @Test
    void aFollowedColumnIsErasedOnlyWithItsReference() {
        TestDimension product = childOf(category, "label=up.name");
        product.load("2024-01-01", "id,parent", "1,1");

        product.api()
                .post("/members/1/erase?columns=label")
                .refused(ErrorCode.INVALID_PARAMETER, "label", "reference up");
        assertThat(product.api()
                        .post("/members/1/erase?columns=parent")
                        .ok()
                        .get("columns")
                        .values())
                .extracting(JsonNode::asString)
                .containsExactly("parent", "label");
    }

    @Test
    void onlyADryRunTakesDraftsOfParents() {
        TestDimension product = TestDimension.cities();
        product.load("2024-01-01", "id,city", "1,Oslo");
        Map<String, Object> body = definition(
                OWN + "city, label=up.label",
                "'references': [{'name': 'up', 'dimension': 'drafted', 'columns': ['parent']}]");
        body.put(
                "parents",
                Map.of(
                        "drafted",
                        definition(OWN + "label=up.since", category.asParent()),
                        category.name(),
                        definition("id:integer, since:date", "")));

        assertThat(product.api()
                        .put("?dryRun=true", body)
                        .ok()
                        .at("/columns/3/type")
                        .asString())
                .isEqualTo("date");
        product.api().put("", body).refused(ErrorCode.INVALID_DEFINITION, "parents");
        body.put("parents", Map.of("drafted", definition(OWN + "label", product.asParent())));
        product.api()
                .put("?dryRun=true", body)
                .refused(ErrorCode.INVALID_DEFINITION, "references[0].dimension", "circle");
        body.put("parents", Map.of("drafted", 7));
        product.api().put("?dryRun=true", body).refused(ErrorCode.INVALID_DEFINITION, "parents.drafted");
        body.put("parents", List.of());
        product.api().put("?dryRun=true", body).refused(ErrorCode.INVALID_DEFINITION, "parents must be");
    }
}
