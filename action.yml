name: tidemark
description: Check captured frames against their scenes, with no threshold and no GPU
inputs:
  suite:
    description: The suite file, from the repository's root
    required: true
  shard:
    description: I/N, to run only every Nth check from the Ith
    default: ""
  artifact:
    description: The name under which the reports are uploaded; each job of a run needs its own
    default: tidemark-report
outputs:
  verdict:
    description: pass, fail or cannot_judge; empty if the suite could not be run
    value: ${{ steps.check.outputs.verdict }}
runs:
  using: composite
  steps:
    - id: locate
      shell: bash
      run: '"$GITHUB_ACTION_PATH/integrations/github/action.sh" locate'
    - id: cache
      uses: actions/cache/restore@v5
      with:
        path: ${{ steps.locate.outputs.folder }}
        key: ${{ steps.locate.outputs.key }}
    - if: steps.cache.outputs.cache-hit != 'true'
      shell: bash
      run: '"$GITHUB_ACTION_PATH/integrations/github/action.sh" install'
    # Saved now, since a job whose check fails would not save it at its end.
    - if: steps.cache.outputs.cache-hit != 'true'
      uses: actions/cache/save@v5
      with:
        path: ${{ steps.locate.outputs.folder }}
        key: ${{ steps.locate.outputs.key }}
    - id: check
      shell: bash
      env:
        SUITE: ${{ inputs.suite }}
        SHARD: ${{ inputs.shard }}
      run: '"$GITHUB_ACTION_PATH/integrations/github/action.sh" check'
    - if: ${{ !cancelled() && steps.check.outputs.reports }}
      uses: actions/upload-artifact@v7
      with:
        name: ${{ inputs.artifact }}
        path: ${{ steps.check.outputs.reports }}
