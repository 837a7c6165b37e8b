/** The routes that the agent's page and other systems call. */
@NullMarked
package dev.waybill.insurance.web.api;

import org.jspecify.annotations.NullMarked;
