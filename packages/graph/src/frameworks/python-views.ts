/** In Flask and Django, a view that is a class answers each HTTP method with its own method of that name. */
export const viewMethods = {
  actions: ["get", "post", "put", "patch", "delete"].map((action) => ({
    action,
    method: action.toUpperCase(),
    path: "",
  })),
  onlyDefined: true,
};
