package dev.waybill.tests.samples.shop;

import jakarta.persistence.Entity;
import jakarta.persistence.Id;

/** A row in the default data source. */
@Entity
public class Receipt {
    @Id
    String text;

    protected Receipt() {}

    Receipt(String text) {
        this.text = text;
    }
}
