export interface PackageManifest {
  scripts?: Record<string, string>;
  [key: string]: unknown;
}

/** A package.json as npm reads it: a script that is not text does not exist. Null when npm could not read it. */
export function parseManifest(text: string): PackageManifest | null {
  try {
    const { scripts, ...rest } = JSON.parse(text);
    const named = Object.entries(scripts ?? {}).filter(([, script]) => typeof script === 'string');
    return { ...rest, scripts: Object.fromEntries(named) };
  } catch {
    return null;
  }
}
