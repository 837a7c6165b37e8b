package dev.waybill.tests.samples.parcels;

import jakarta.ws.rs.ApplicationPath;
import jakarta.ws.rs.core.Application;

@ApplicationPath("api")
public class ParcelsApi extends Application {}
