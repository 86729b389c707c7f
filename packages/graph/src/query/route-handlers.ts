/**
 * Knows the annotations and base classes that give a route's handler no caller besides its route. Any other stays a
 * gap: REST framework's base class, for one, calls the handler `update` from its own `partial_update`.
 */
import type { ResolvedEdge } from "../resolved";
import type { GraphSymbol } from "../types";

/** Annotations that guard a handler, wrap it, shape its response or document it. */
const passiveMarks = new RegExp(
  `^(?:${[
    // Spring, Jakarta and Swagger.
    "(Pre|Post)(Authorize|Filter)|Secured|RolesAllowed|PermitAll|Transactional|Validated|CrossOrigin",
    "Response(Body|Status)|Operation|Parameters?|SecurityRequirements?|Hidden|Tag",
    // ASP.NET Core.
    "Route|Authorize|AllowAnonymous|Produces|ProducesResponseType|Consumes|ResponseCache|ValidateAntiForgeryToken",
    // NestJS.
    "Use(Guards|Interceptors|Pipes|Filters)|HttpCode|Api(Operation|Param|Query|Body|Tags|BearerAuth|\\w*Responses?)",
    // Django and Flask.
    "(login|permission)_required|csrf_exempt|require_(GET|POST|http_methods)|extend_schema",
  ].join("|")})$`,
);

/** The frameworks' bases of a controller, each with its methods that a handler might be named after and so override. */
const controllerBases = [
  {
    base: /^(::)?ActionController::(Base|API)$/,
    methods:
      /^(process|dispatch|send|method|render|head|status|location|headers|request|response|params|session|cookies|flash|notice|alert|config|logger|helpers|formats|locale|action_name)$/,
  },
  // Laravel's base class and its traits, and those of ASP.NET Core.
  {
    base: /^(Controller(Base)?|DispatchesJobs|(Validates|Authorizes)Requests)$/,
    methods: /^(__call|callAction|(get)?middleware|dispatch|validate|authorize|OnAction|Dispose)/i,
  },
];

/** `edge` leads from the handler to an annotation or a supertype from outside the repository. */
export function addsNothingToRoute({ kind, name }: ResolvedEdge, handler: GraphSymbol): boolean {
  if (kind === "references") return passiveMarks.test(name);
  return controllerBases.some(({ base, methods }) => base.test(name) && !methods.test(handler.name));
}
