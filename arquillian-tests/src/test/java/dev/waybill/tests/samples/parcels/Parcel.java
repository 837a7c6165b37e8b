package dev.waybill.tests.samples.parcels;

public record Parcel(String to, int grams) {}
