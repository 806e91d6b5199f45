package dev.hindsight.store;

import static org.assertj.core.api.Assertions.assertThat;

import dev.hindsight.testing.Slow;
import dev.hindsight.testing.TestDatabase;
import dev.hindsight.testing.TestDimension;
import dev.hindsight.testing.TestService;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.Map;
import javax.sql.DataSource;
import org.junit.jupiter.api.Test;
import org.springframework.jdbc.core.simple.JdbcClient;
import org.springframework.jdbc.datasource.SingleConnectionDataSource;
import tools.jackson.databind.JsonNode;

/** Behind a pooler in transaction mode, a statement that one transaction has prepared is unknown to the next. */
@Slow
class PoolerTest {

    @Test
    void noStatementIsPreparedIfTheDriverIsToldSo() {
        Map<String, String> settings = Map.of(
                "spring.datasource.hikari.data-source-properties.prepareThreshold", "0",
                "spring.datasource.hikari.maximum-pool-size", "2");
        try (TestService service = TestService.start(TestDatabase.fresh(), settings)) {
            TestDimension cities = TestDimension.declare(service, "id:integer, city", "");
            cities.full("2024-01-01", "id,city", "1,Oslo");
            JsonNode move = cities.load("2024-02-01", "id,city", "1,Rome");
            cities.revert(move);

            assertThat(cities.history()).containsExactly("1 Oslo 2024-01-01 9999-12-31");
            assertThat(preparedOnBothConnections(service)).isZero();
        }
    }

    private static int preparedOnBothConnections(TestService service) {
        DataSource pool = service.bean(DataSource.class);
        try (Connection one = pool.getConnection();
                Connection other = pool.getConnection()) {
            return preparedOn(one) + preparedOn(other);
        } catch (SQLException failure) {
            throw new IllegalStateException(failure);
        }
    }

    private static int preparedOn(Connection connection) {
        return JdbcClient.create(new SingleConnectionDataSource(connection, true))
                .sql("select count(*) from pg_prepared_statements")
                .query(Integer.class)
                .single();
    }
}
