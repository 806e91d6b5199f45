package dev.hindsight.input.suggest;

import static dev.hindsight.input.Reading.refused;
import static dev.hindsight.model.problem.ErrorCode.INVALID_VALUE;
import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import dev.hindsight.input.Reading;
import dev.hindsight.input.suggest.history.SuggestedImport;
import dev.hindsight.input.upload.Upload;
import dev.hindsight.model.problem.ErrorCode;
import dev.hindsight.model.value.ColumnType;
import java.util.List;
import java.util.Objects;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class SuggestionsTest {

    private static Suggestion suggest(String name, String content) {
        try (Upload upload = Reading.of().upload(name, content.getBytes(UTF_8))) {
            return new Suggestions(Reading.LIMITS).suggest(0, upload);
        }
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '`', textBlock = """
            1                     | -20                  | INTEGER
            0                     | 1                    | INTEGER
            007                   | 8                    | TEXT
            +4712345678           | 5                    | TEXT
            12345678901234567890  | 5                    | TEXT
            1e3                   | 2E5                  | TEXT
            1                     | 2.50                 | DECIMAL
            1.234,5               | 0,5                  | DECIMAL
            1.2.3                 | 1.2                  | TEXT
            Y                     | N                    | BOOLEAN
            F                     | F                    | TEXT
            TRUE                  | ``                   | BOOLEAN
            2023-03-25            | 03/05/2023           | DATE
            2023-03-25            | 2023-03-25 10:00     | TIMESTAMP
            2023-03-25            | 2009                 | TEXT
            [1]                   | {}                   | JSON
            ``                    | ``                   | TEXT
            """)
    void typesFollowTheValues(String first, String second, ColumnType type) {
        Suggestion suggestion = suggest("a.csv", "id;v\n1;" + first + "\n2;" + second + "\n");
        assertThat(suggestion.columns().get(1).type()).isEqualTo(type);
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            name,id ~ a,1 ~ b,2                                    | id
            Report,, ~ town,email,n ~ a,x,1 ~ a,y,1                | email
            order_id,line_no,item ~ 1,1,a ~ 1,2,b ~ 2,1,c          | order_id line_no
            price,land,town ~ 1.5,a,x ~ 2.5,a,y ~ 3.5,b,x          | land town
            id,town,_effective_at ~ 1,a,2024-01-01 ~ 1,b,2024-01-02 | id
            a,b,c,d ~ 0,0,0,0 ~ 1,0,0,0 ~ 0,1,0,0 ~ 0,0,1,0 ~ 0,0,0,1 | a b c d
            ticker,name,exchange ~ A,Alfa,N ~ A,Acme,L ~ B,Acme,N ~ C,Cora,N | ticker exchange
            ticker,name,exchange ~ A,Al Co,N ~ A,Ac Co,L ~ B,Bo Co,N | ticker exchange
            ticker,name,exchange ~ A,Al Co,N ~ A,Ac Co,L ~ B,Bo Co,N ~ B,Bi Co,L | ticker exchange
            shop_sk,shop_id ~ 1,a ~ 2,b | shop_id
            sku,town                                               | sku
            """)
    void theKeyIsUnique(String lines, String key) {
        assertThat(suggest("a.csv", lines.replace(" ~ ", "\n")).key()).containsExactly(key.split(" "));
    }

    @Test
    void aSampleWithNoKeySaysSo() {
        refused(INVALID_VALUE, "no key", () -> suggest("a.csv", "a,b\n1,\n,2\n"));
    }

    @Test
    void namesAreValidAndStillMatchTheirFields() {
        String header =
                "Customer ID,postalCode,Größe (cm),2023 sales,valid_from,Price,Price %,_deleted," + "ü".repeat(30);
        assertThat(suggest("a.csv", header).columns())
                .map(column -> column.name() + column.aliases())
                .containsExactly(
                        "customer_id[]",
                        "postal_code[]",
                        "größe_cm[]",
                        "column_2023_sales[2023 sales]",
                        "source_valid_from[valid_from]",
                        "price[]",
                        "price_2[]",
                        "ü".repeat(25) + "[" + "ü".repeat(30) + "]");
    }

    @Test
    void aFieldThatNoColumnCanMatchIsIgnored() {
        Suggestion suggestion = suggest("a.csv", "#,town\n1,Oslo\n2,Bern\n");
        assertThat(suggestion.key()).containsExactly("town");
        assertThat(suggestion.ignoredColumns()).containsExactly("#");
    }

    @Test
    void jsonKeepsItsOwnTypes() {
        String rows = "{\"id\": \"1\", \"n\": 1} {\"id\": \"2\", \"n\": 1.5, \"tags\": [], \"on\": true}";
        assertThat(suggest("a.json", rows).columns())
                .map(Suggestion.Column::type)
                .containsExactly(ColumnType.TEXT, ColumnType.DECIMAL, ColumnType.JSON, ColumnType.BOOLEAN);
    }

    @Test
    void typesAndGapsHoldForTheWholeFile() {
        String rows = IntStream.range(0, 12_000)
                .mapToObj(i -> i + ",%d,1,%d\n".formatted(20_000 + i, i))
                .collect(joining());
        Suggestion suggestion = suggest("a.csv", "id,zip,size,no\n" + rows + ",01234,1.5,12000\n");

        assertThat(suggestion.columns())
                .map(Suggestion.Column::type)
                .containsExactly(ColumnType.INTEGER, ColumnType.TEXT, ColumnType.DECIMAL, ColumnType.INTEGER);
        assertThat(suggestion.key()).containsExactly("no");
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            code,withdrawn,name ~ A,2001-03,Old ~ A,,New            | code withdrawn?
            land,town ~ a, ~ a,x ~ b,x                              | land town?
            person,team ~ a,x ~ a,y ~ b,x                           | person team
            code,name ~ AB,x ~ ab,x ~ CD,y                          | code:upper
            code,name ~ AB,x ~ ab,y                                 | code
            email,town,_effective_at ~ A@b,x,2024-01-01 ~ a@b,y,2024-02-01 | email:lower
            id,town,_effective_at ~ 1aB,x,2024-01-01 ~ 1ab,y,2024-02-01    | id
            """)
    void aKeyGetsTheSettingsThatItNeeds(String lines, String key) {
        assertThat(keyOf(suggest("a.csv", lines.replace(" ~ ", "\n")))).isEqualTo(key);
    }

    @Test
    void aDeletedAtFieldMarksDeletes() {
        Suggestion suggestion = suggest("a.csv", "id,Deleted At\n1,\n2,2024-01-01\n");

        assertThat(suggestion.deletedColumn()).isEqualTo("Deleted At");
        assertThat(suggestion.deletedValues()).containsExactly("*");
        assertThat(suggestion.columns()).hasSize(1);
        assertThat(suggest("a.csv", "id,deleted_at\n1,9999-12-31\n2,2024-01-01\n")
                        .deletedColumn())
                .isNull();
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '`', textBlock = """
            csv  | id,town ~ 1,Oslo ~ Written on 1 May ~  ~ 1 row       | {skipFooter=2}
            csv  | id,size ~ 1,5 ~ 2,6 ~ Total,11                       | {skipFooter=1}
            csv  | id;a;b ~ A;1;2 ~ File Creation Time: 0101;;          | {skipFooter=1}
            csv  | id,town ~ 1,"Oslo, N" ~ 2,Bern ~ "Unpaired         | {skipFooter=1}
            csv  | id,town ~ 1,"Sun" Valley ~ 2,Oslo ~ End              | {quote=NONE, skipFooter=1}
            csv  | id,town ~ Ann Lee,Oslo ~ Bo Berg,                    | {}
            csv  | id,town ~ Shell,London ~ Total Energies,             | {}
            csv  | id,town,n ~ Shell,London, ~ Total,Paris,             | {}
            csv  | id,town ~ A1,Oslo ~ Prepared by the sales team,      | {skipFooter=1}
            csv  | id,town,n ~ a,x,1 ~ b,y,2 ~ Total,,3                 | {skipFooter=1}
            csv  | id,town,n ~ a,x,1800 ~ b,y,1900 ~ Total,,1924        | {}
            csv  | id,n ~ a,1 ~ b,2 ~ Summe,3 ~ Source: sales,          | {skipFooter=2}
            csv  | id,town ~ 1,Oslo ~ X1,                               | {}
            csv  | id,size ~ 1,5 ~ 2,NULL                               | {nullValue=NULL}
            csv  | id,surname ~ 1,Berg ~ 2,NULL                         | {}
            json | {"total": 2, "result": {"list": [{"id": 1}, {"id": 2}]}} | {rowsAt=result.list}
            json | {"request_id": 2, "items": [{"id": 1}]}              | {rowsAt=items}
            json | {"items": [{"id": 1}], "links": [{"a": 1}, {"a": 2}]} | {rowsAt=items}
            json | {"id": 2, "addresses": [{"town": "Oslo"}]}           | {}
            json | {"id": 2, "items": [{"a": 1}]} {"id": 3}             | {}
            """)
    void theOptionsThatAFileNeedsBecomeLoadDefaults(String format, String lines, String defaults) {
        Suggestion suggestion = suggest("a." + format, lines.replace(" ~ ", "\n"));

        assertThat(suggestion.loadDefaults()).hasToString(defaults);
        assertThat(suggestion.key()).containsExactly("id");
    }

    @Test
    void aFileThatIsCutOffGetsNoOptionToHideIt() {
        refused(INVALID_VALUE, "cut off", () -> suggest("a.csv", "id,town,land\n1,Oslo,NO\n2,Be"));
        refused(ErrorCode.MALFORMED_BODY, "cut off", () -> suggest("a.csv", "id,town\n1,Oslo\n2,\"Be"));
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            # The rows, with J, M and F for days | key and columns | from, to, surrogate key, inclusive | ignored
            id,town,dbt_scd_id,dbt_valid_from,dbt_valid_to ~ 1,a,f0,J,F ~ 1,b,f1,F, | id / id town | dbt_valid_from dbt_valid_to null false | [dbt_scd_id]
            id,town,_fivetran_start,_fivetran_end,_fivetran_active ~ 1,a,J,9999-12-31,true | id / id town | _fivetran_start _fivetran_end null true | [_fivetran_active]
            town,no,__START_AT,__END_AT ~ a,1,J,F ~ b,1,F, ~ c,2,J, | no / town no | __START_AT __END_AT null false | []
            sk,id,town,start_date,end_date ~ 7,1,a,J,M ~ 8,1,b,F,infinity ~ -1,,?,, | id / id town | start_date end_date sk true | []
            sk,id,town,start_date,end_date ~ 0,,?,, ~ 7,1,a,J,F ~ 8,1,b,F, | id / id town | start_date end_date sk false | []
            sk,id,town,start_date,end_date ~ 7,1,a,J,F ~ 8,1,b,F,NULL | id / id town | start_date end_date sk false | []
            id,customer_no,town,valid_from,valid_to ~ 7,1,a,J,F ~ 8,1,b,F, | customer_no / customer_no town | valid_from valid_to id false | []
            town_key,town_id,valid_from,valid_to,is_current ~ 7,1,J,,Y ~ 8,2,J,,Y | town_id / town_id | valid_from valid_to town_key null | []
            sk,id,valid_from,valid_to ~ f0,1,J,F ~ f1,1,F, | id / id | valid_from valid_to null false | [sk]
            id,land,town,start_date,end_date ~ 1,x,a,J,F ~ 1,x,b,F, ~ 1,y,a,J, ~ 2,x,a,J, | id land / id land town | start_date end_date null false | []
            code,town,valid_from,valid_to ~ ab,a,J,F ~ AB,b,F, | code:lower / code town | valid_from valid_to null false | []
            i_item_sk,i_item_id,i_rec_start_date,i_rec_end_date ~ 1,A,J, ~ 2,B,J,M ~ 3,B,F, ~ 4,C,, | i_item_id / i_item_id | i_rec_start_date i_rec_end_date i_item_sk true | []
            cust_surr_id,cust_id,town,start_dt,end_dt,curr_flag ~ 7,1,a,J,F,N ~ 8,1,b,F,,Y | cust_id / cust_id town | start_dt end_dt cust_surr_id false | [curr_flag]
            cust_seq,cust_no,town,start_dt,end_dt ~ 7,1,a,J,F ~ 8,1,b,F, | cust_no / cust_no town | start_dt end_dt cust_seq false | []
            customer_tk,version,date_from,date_to,id,town ~ 0,1,,,, ~ 1,1,J,F,5,a ~ 2,2,F,2199-12-31,5,b | id / id town | date_from date_to customer_tk false | [version]
            nr,id,start_date,end_date ~ 1,5,J,F ~ 2,5,F, ~ -2,,J, | id / id | start_date end_date nr false | []
            sk,id,town,start_date,end_date ~ 7,1,a,J,F ~ 8,1,b,F, ~ 9,2,a,2023-02-30, | id / id town | start_date end_date sk false | []
            sk,id,town,start_date,end_date ~ 7,1,a,J,F ~ 8,1,b,F,0000-00-00 | id / id town | start_date end_date sk false | []
            sk,id,town,start_date,end_date ~ 7,1,a,J, ~ 8,1,b,F, ~ 9,2,a,J, | id / id town | start_date end_date sk null | []
            shop_key,shop_id,zip_code,valid_from,valid_to ~ 7,1,11,J, ~ 8,1,12,F, | shop_id / shop_id zip_code | valid_from valid_to shop_key null | []
            id,land,valid_from,valid_to,is_current ~ 1,x,J,,N ~ 1,x,F,,Y ~ 1,y,M,,Y ~ 2,x,J,,Y | id land / id land | valid_from valid_to null null | []
            no,email,start_dt,end_dt,is_active ~ 7,a,J,,N ~ 8,a,F,,Y | email / email | start_dt end_dt no null | [is_active]
            shop_id,item_id,valid_from,valid_to ~ 1,5,J, ~ 1,6,M, ~ 2,5,F, | shop_id item_id / shop_id item_id | valid_from valid_to null null | []
            land,shop_id,valid_from,valid_to ~ x,5,J, ~ x,6,F, | shop_id / land shop_id | valid_from valid_to null null | []
            customer_id,customer_key,town,start_date,end_date,is_active ~ 1,7,a,J,F,0 ~ 1,8,b,F,,1 | customer_id / customer_id town | start_date end_date customer_key false | [is_active]
            sk,id,is_active,start_date,end_date ~ 7,1,Y,J,F ~ 8,1,N,F, | id / id is_active | start_date end_date sk false | []
            shop_key,shop_id,valid_from,valid_to ~ f0,1,J,F ~ f1,1,F, | shop_id / shop_id | valid_from valid_to null false | [shop_key]
            sk,id,town,start_day_key,end_day_key ~ 7,1,a,20240101,20240201 ~ 8,1,b,20240201,99991231 | id / id town | start_day_key end_day_key sk false | []
            kunde_nr,ort,gilt_ab,gilt_bis ~ 1,a,J,F ~ 1,b,F, | kunde_nr / kunde_nr ort | gilt_ab gilt_bis null false | []
            id,town,effective_from ~ 1,a,J ~ 1,b,F | id / id town | effective_from null null null | []
            """)
    void aHistoryTableGetsItsImport(String lines, String columns, String parameters, String ignored) {
        Suggestion suggestion = suggest("a.csv", withDays(lines));
        SuggestedImport.Parameters found =
                Objects.requireNonNull(suggestion.importing()).parameters();

        assertThat(keyOf(suggestion) + " / "
                        + suggestion.columns().stream()
                                .map(Suggestion.Column::name)
                                .collect(joining(" ")))
                .isEqualTo(columns);
        assertThat(found.fromColumn() + " " + found.toColumn() + " " + found.surrogateKeyColumn() + " "
                        + found.toInclusive())
                .isEqualTo(parameters);
        assertThat(suggestion.ignoredColumns()).hasToString(ignored);
    }

    @Test
    void enoughRowsShowAHistoryTableWhateverItsFieldsAreNamed() {
        String rows = IntStream.range(0, 30)
                .mapToObj(n -> " ~ %d,m%d,1,N,a,J,F ~ %d,m%2$d,2,Y,b,F,".formatted(n + 1, n, n + 31))
                .collect(joining());
        Suggestion suggestion = suggest("a.csv", withDays("c1,c2,c3,c4,c5,c6,c7" + rows));

        assertThat(suggestion.key()).containsExactly("c2");
        assertThat(suggestion.ignoredColumns()).containsExactly("c3", "c4");
        assertThat(Objects.requireNonNull(suggestion.importing()).parameters())
                .isEqualTo(new SuggestedImport.Parameters("import", "c6", "c7", "c1", false));
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            0,,?,,      | INTEGER INTEGER
            -1,n/a,?,,  | INTEGER INTEGER
            0,n/a,,J,   | TEXT INTEGER
            """)
    void onlyAnUnknownMemberHasNoSayInTheTypes(String row, String types) {
        Suggestion suggestion =
                suggest("a.csv", withDays("sk,id,size,valid_from,valid_to ~ 7,1,5,J,F ~ 8,1,6,F, ~ " + row));

        assertThat(suggestion.columns().stream()
                        .map(column -> column.type().name())
                        .collect(joining(" ")))
                .isEqualTo(types);
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            id,name ~ 1,a ~ 2,b                                                   |
            sk,id,valid_from,valid_to ~ 7,1,J,F ~ 8,1,F,                          |
            ticker,name ~ A,a ~ B,b                                               | could also be 'name'
            ticker,name,exchange ~ A,a,N ~ A,b,L ~ B,c,N                          | be 'ticker' and 'exchange'
            contract_id,customer_id,start_date,end_date ~ 1,7,J,F ~ 2,7,F,        | versions of 'customer_id'
            sk,id,valid_from,valid_to ~ 7,1,J, ~ 8,1,F,                           | never closed
            sk,id,valid_from,valid_to ~ 7,1,,F ~ 8,1,F,                           | no start
            sk,id,valid_from,valid_to ~ 7,1,J,2024-02-30 ~ 8,1,F,                 | holds '2024-02-30', which is no date
            id,size ~ 1,5 ~ Total,5                                               | footer
            """)
    void whatTheSampleLeavesOpenIsSaid(String lines, String doubt) {
        List<String> doubts = suggest("a.csv", withDays(lines)).doubts();

        assertThat(doubts).hasSize(doubt == null ? 0 : 1).allMatch(said -> said.contains(doubt));
    }

    @Test
    void aHashIsNoSurrogateKey() {
        Suggestion suggestion = suggest("a.csv", withDays("id,dbt_scd_id,dbt_valid_from,dbt_valid_to ~ 1,f0,J,"));

        assertThat(Objects.requireNonNull(suggestion.importing()).advice()).contains("'dbt_scd_id' is not a number");
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "contract_id,customer_id,start_date,end_date ~ 1,7,J,F ~ 2,7,F, ~ 3,8,J,M",
                "id,customer_id,start_date,end_date ~ 1,7,J,F ~ 2,7,F,",
                "staff_id,desk,hired,left ~ 1,a,J,F ~ 2,a,F,",
                "campaign,budget,start_date,end_date ~ a,5,J,M ~ b,6,J,",
                "id,customer_sk,start_date,end_date ~ 1,7,J,F ~ 2,7,J,"
            })
    void rowsWithDatesOfTheirOwnKeepThem(String lines) {
        Suggestion suggestion = suggest("a.csv", withDays(lines));

        assertThat(suggestion.importing()).isNull();
        assertThat(suggestion.columns()).hasSize(4);
        assertThat(suggestion.key()).containsExactly(lines.substring(0, lines.indexOf(',')));
    }

    private static String withDays(String lines) {
        return lines.replace(" ~ ", "\n")
                .replace(",J", ",2024-01-01")
                .replace(",M", ",2024-01-31")
                .replace(",F", ",2024-02-01");
    }

    /** As in {@code code:upper withdrawn?}, where the second part is nullable. */
    private static String keyOf(Suggestion suggestion) {
        return suggestion.columns().stream()
                .filter(column -> suggestion.key().contains(column.name()))
                .map(column -> column.name()
                        + (column.nullable() == null ? "" : "?")
                        + (column.letterCase() == null ? "" : ":" + column.letterCase()))
                .collect(joining(" "));
    }
}
