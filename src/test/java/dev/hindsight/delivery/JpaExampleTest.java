package dev.hindsight.delivery;

import static org.assertj.core.api.Assertions.assertThat;

import dev.hindsight.testing.TestDimension;
import example.mart.Customer;
import example.mart.Customers;
import jakarta.persistence.EntityManager;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.LocalDate;
import java.util.Map;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;
import org.junit.jupiter.params.provider.ValueSource;
import org.springframework.data.jpa.repository.support.JpaRepositoryFactory;
import org.springframework.orm.jpa.LocalContainerEntityManagerFactoryBean;
import org.springframework.orm.jpa.vendor.HibernateJpaVendorAdapter;

/** Runs the manual's entity and repository. They are outside {@code dev.hindsight}, where the service would find them. */
class JpaExampleTest {

    @ParameterizedTest
    @ValueSource(strings = {"Customer", "Customers"})
    void theManualShowsTheCodeThatRuns(String name) throws IOException {
        String source = Files.readString(Path.of("src/test/java/example/mart", name + ".java"));

        assertThat(Files.readString(Path.of("docs/targets.md")))
                .contains(source.replaceAll("(?m)^(package|import) .*\\R", "").strip());
    }

    @ParameterizedTest
    @EnumSource
    void aRepositoryAsksAsOfADate(TargetDatabase destination) {
        TestDimension cities = TestTarget.cities();
        cities.load("2024-01-01", "id,city", "1,Oslo", "2,Rome");
        cities.load("2024-03-01", "id,city", "1,Bern");
        TestTarget target = TestTarget.declare(cities, destination, "history");
        cities.api()
                .put(
                        target.path(),
                        Map.of(
                                "connection",
                                destination.connection(),
                                "table",
                                destination.schema() + ".customer_history",
                                "relation",
                                "history"))
                .ok();
        target.run().ok();

        var factory = new LocalContainerEntityManagerFactoryBean();
        factory.setDataSource(destination.database().dataSource());
        factory.setPackagesToScan(Customer.class.getPackageName());
        factory.setJpaVendorAdapter(new HibernateJpaVendorAdapter());
        factory.setJpaPropertyMap(Map.of(
                "hibernate.hbm2ddl.auto",
                "validate",
                "hibernate.physical_naming_strategy",
                "org.hibernate.boot.model.naming.PhysicalNamingStrategySnakeCaseImpl",
                destination == TargetDatabase.POSTGRES ? "hibernate.default_schema" : "hibernate.default_catalog",
                destination.schema()));
        factory.afterPropertiesSet();
        try (EntityManager entities = factory.getNativeEntityManagerFactory().createEntityManager()) {
            Customers customers = new JpaRepositoryFactory(entities).getRepository(Customers.class);

            assertThat(customers.findAsOf(1, LocalDate.of(2023, 12, 31))).isEmpty();
            assertThat(customers.findAsOf(1, LocalDate.of(2024, 2, 29)).map(Customer::city))
                    .contains("Oslo");
            assertThat(customers.findAsOf(1, LocalDate.of(2024, 3, 1)).map(Customer::city))
                    .contains("Bern");
        } finally {
            factory.destroy();
        }
    }
}
