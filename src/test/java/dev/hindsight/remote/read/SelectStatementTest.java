package dev.hindsight.remote.read;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.hindsight.model.problem.Problem;
import dev.hindsight.remote.DatabaseKind;
import java.util.Locale;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class SelectStatementTest {

    private static SelectStatement parse(String database, String query) {
        return SelectStatement.parse(query, DatabaseKind.valueOf(database.toUpperCase(Locale.ROOT)));
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '~', textBlock = """
            postgresql | select :businessDate::text, x::businessDate;    | select ?::text, x::businessDate       | 1
            postgresql | select 'it''s :businessDate; \\', :businessDate | select 'it''s :businessDate; \\', ?   | 1
            postgresql | select E'\\' :businessDate', ":businessDate"    | select E'\\' :businessDate', ":businessDate" | 0
            postgresql | select $a$ $$ :businessDate; $a$, $$;$$         | select $a$ $$ :businessDate; $a$, $$;$$ | 0
            postgresql | /* /* ' */ :businessDate */ select j ? 'a'      | /* /* ' */ :businessDate */ select j ?? 'a' | 0
            postgresql | (select :businessDates) -- it's :businessDate   | (select :businessDates) -- it's :businessDate | 0
            mariadb    | select '\\' :businessDate', `?`, 1--:businessDate | select '\\' :businessDate', `?`, 1--? | 1
            mariadb    | select /* /* */ :businessDate # :businessDate;  | select /* /* */ ? # :businessDate;    | 1
            mariadb    | select /*+ no_icp(t) */ '/*!', 1 /* ! into */  | select /*+ no_icp(t) */ '/*!', 1 /* ! into */ | 0
            sql_server | select [a]]:businessDate], [delete], :businessDate | select [a]]:businessDate], [delete], ? | 1
            """)
    void onlyCodeHasParameters(String database, String query, String sql, int dates) {
        assertThat(parse(database, query)).isEqualTo(new SelectStatement(sql, dates));
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '~', textBlock = """
            postgresql | select 1; commit                   | 'commit' after a semicolon
            postgresql | select 1 into copy                 | 'into'
            postgresql | -- select 1                        | no statement
            postgresql | select 1 /* /* */                  | does not end
            mariadb    | call refresh()                     | 'call'
            mariadb    | select 1 /*! into outfile 'x' */   | '/*!'
            mariadb    | select 1 /*!50000 into @x */       | '/*!'
            mariadb    | select 1 /*M!100100 into @x */     | '/*M!'
            mariadb    | select ?                           | '?'
            sql_server | select 1 DELETE t                  | 'DELETE'
            """)
    void allButOneSelectIsRefused(String database, String query, String naming) {
        assertThatThrownBy(() -> parse(database, query))
                .isInstanceOf(Problem.class)
                .hasMessageContaining(naming);
    }

    @Test
    void aLongStringNeedsNoStack() {
        String query = "select '" + "\\'x".repeat(80_000) + "'";

        assertThat(parse("mariadb", query).sql()).isEqualTo(query);
    }
}
