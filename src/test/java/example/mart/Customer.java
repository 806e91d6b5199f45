package example.mart;

import jakarta.persistence.Entity;
import jakarta.persistence.Id;
import jakarta.persistence.Table;
import java.time.LocalDate;
import org.hibernate.annotations.Immutable;

@Entity
@Immutable
@Table(name = "customer_history")
public class Customer {
    @Id
    long surrogateKey;

    long id;
    String city;
    LocalDate validFrom;
    LocalDate validTo;

    public String city() {
        return city;
    }
}
