<?xml version="1.0" encoding="UTF-8"?>
<!-- "all", because Payara 6 passes over an "annotated" jar that has an extension. "trim" then keeps only annotated beans. -->
<beans xmlns="https://jakarta.ee/xml/ns/jakartaee" version="4.0" bean-discovery-mode="all">
  <scan>
    <!-- It asks for a metric registry during deployment, which fails on a Payara that has metrics off. -->
    <exclude name="io.smallrye.reactive.messaging.providers.metrics.MetricDecorator"/>
    <exclude name="io.smallrye.reactive.messaging.providers.metrics.MicrometerDecorator">
      <if-class-not-available name="io.micrometer.core.instrument.Metrics"/>
    </exclude>
  </scan>
  <trim/>
</beans>
