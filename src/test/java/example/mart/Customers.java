package example.mart;

import java.time.LocalDate;
import java.util.Optional;
import org.springframework.data.jpa.repository.Query;
import org.springframework.data.repository.Repository;

public interface Customers extends Repository<Customer, Long> {
    @Query("select c from Customer c where c.id = :id and c.validFrom <= :day and :day < c.validTo")
    Optional<Customer> findAsOf(long id, LocalDate day);
}
