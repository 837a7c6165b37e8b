package dev.waybill.insurance.web;

import dev.waybill.insurance.messaging.Destinations;
import jakarta.enterprise.context.Dependent;
import jakarta.jms.JMSConnectionFactoryDefinition;

/** Defines the connection factory in {@code waybill.ear}, on the adapter inside it. The other shape leaves this class out. */
@Dependent
@JMSConnectionFactoryDefinition(name = Destinations.CONNECTION_FACTORY, resourceAdapter = "#waybill", maxPoolSize = 128)
public class EarAdapter {}
