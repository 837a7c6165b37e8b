/** The simulated hosts' routes. Outside the demo they answer 404. */
@NullMarked
package dev.waybill.insurance.web.demo;

import org.jspecify.annotations.NullMarked;
