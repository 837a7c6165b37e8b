package dev.waybill.insurance.domain;

/** A postal address in the United States. {@link Form#address()} makes one from what somebody typed. */
public record Address(String street, String city, String state, String zip) {}
