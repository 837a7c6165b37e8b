package dev.waybill.insurance.domain;

/** An {@link Address} in a table, mapped in orm.xml. Jakarta Persistence 3.1 cannot embed a record. */
public class AddressColumns {
    private String street;
    private String city;
    private String state;
    private String zip;

    @SuppressWarnings("NullAway.Init") // JPA sets the fields.
    protected AddressColumns() {}

    AddressColumns(Address address) {
        street = address.street();
        city = address.city();
        state = address.state();
        zip = address.zip();
    }

    Address value() {
        return new Address(street, city, state, zip);
    }
}
