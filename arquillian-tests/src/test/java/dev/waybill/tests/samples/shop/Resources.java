package dev.waybill.tests.samples.shop;

import jakarta.enterprise.context.ApplicationScoped;
import jakarta.jms.JMSConnectionFactoryDefinition;
import jakarta.jms.JMSDestinationDefinition;

/** Definitions on a CDI bean. */
@ApplicationScoped
@JMSConnectionFactoryDefinition(name = "java:app/jms/onACdiBean")
@JMSDestinationDefinition(name = "java:app/jms/news", interfaceName = "jakarta.jms.Topic", destinationName = "news")
public class Resources {}
